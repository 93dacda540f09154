signal { name = "murmur", amount = 3, on = "holder" }
signal { name = "whisper", amount = 7, on = "holder" }
