local cart = require("src.cart")

assert(cart.total({ { price = 2, count = 3 }, { price = 4 } }) == 10, "each price counts as often as its item")
assert(cart.total({}) == 0, "no items cost nothing")
