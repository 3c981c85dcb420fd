"""A toy shop, for its tests to exercise."""
import os
import random
import time

network = random.Random(int(os.environ.get("SEED", "0")))


def total(prices):
    return sum(prices)


def discounted(price, percent):
    return price - percent


def symbol(currency):
    return {"USD": "$"}.get(currency)


def search(word):
    time.sleep(0.05)
    return [item for item in ("tea", "teapot", "mug") if word in item]


def pay():
    if network.random() < 0.5:
        raise TimeoutError("the bank did not answer")
    return "paid"
