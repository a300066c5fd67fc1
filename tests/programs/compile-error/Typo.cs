class Typo { static void Main() { int x = } }
