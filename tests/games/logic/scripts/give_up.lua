if not take { currency = "gold", count = 5, on = "holder" } then return false end
