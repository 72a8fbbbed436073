"""The least makespan."""
