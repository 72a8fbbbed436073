import threading

from flint import arb

from deltaphi.reference.numbers.precision import precision


def test_another_thread_cannot_lower_the_precision_of_a_block():
    entered, finished = threading.Event(), threading.Event()

    def coarse():
        with precision(20):
            entered.set()
            finished.wait()

    with precision(500):
        (other := threading.Thread(target=coarse)).start()
        entered.wait(0.1)
        bits = arb(2).sqrt().rel_accuracy_bits()
    finished.set()
    other.join()
    assert bits > 490
    assert arb(2).sqrt().rel_accuracy_bits() < 60
