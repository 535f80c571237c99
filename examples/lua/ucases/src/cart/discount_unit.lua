local cart = require("src.cart")

assert(cart.discount(200, 10) == 180, "a tenth comes off")
assert(not pcall(cart.discount, 200, 101), "more than the whole is refused")
