"""The default searches, for any problem that is defined by its methods. They draw on its request domain."""
