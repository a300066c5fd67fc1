class Typo { int }
