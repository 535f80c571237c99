local cart = {}

function cart.total(items)
  local sum = 0
  for _, item in ipairs(items) do
    sum = sum + item.price * (item.count or 1)
  end
  return sum
end

function cart.discount(sum, percent)
  if percent < 0 or percent > 100 then
    error("a discount is from 0 to 100 percent")
  end
  return sum - sum * percent // 100
end

return cart
