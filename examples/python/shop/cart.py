def total(items):
    return sum(item["price"] * item.get("count", 1) for item in items)


class Cart:
    def __init__(self):
        self.items = []

    def add(self, item):
        if item["price"] < 0:
            raise ValueError("a price cannot be negative")
        self.items.append(item)
