import unittest

from shop.cart import total


class Total(unittest.TestCase):
    def test_multiplies_each_price_by_its_count(self):
        self.assertEqual(total([{"price": 2, "count": 3}, {"price": 4}]), 10)

    def test_is_zero_for_no_items(self):
        self.assertEqual(total([]), 0)


unittest.main()
