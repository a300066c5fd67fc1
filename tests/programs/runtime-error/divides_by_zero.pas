var Small: Byte; begin Small := 0; WriteLn(1 div Small) end.
