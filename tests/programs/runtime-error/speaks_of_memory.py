raise ValueError("not a MemoryError")
