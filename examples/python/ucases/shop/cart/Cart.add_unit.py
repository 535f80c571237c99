import unittest

from shop.cart import Cart


class Add(unittest.TestCase):
    def test_keeps_the_item(self):
        cart = Cart()
        cart.add({"price": 3})
        self.assertEqual(cart.items, [{"price": 3}])

    def test_refuses_a_negative_price(self):
        with self.assertRaises(ValueError):
            Cart().add({"price": -1})


unittest.main()
