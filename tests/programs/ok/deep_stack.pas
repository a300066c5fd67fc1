var Line: string;
function Depth(N: LongInt): LongInt;
begin if N = 0 then Depth := 0 else Depth := Depth(N - 1) + 1 end;
begin ReadLn; ReadLn(Line); WriteLn(Depth(600000) div 600000, ' ', Pos('.', Line), ' -') end.
