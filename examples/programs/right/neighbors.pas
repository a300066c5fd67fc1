{ Reads the block off the gap's neighbors. Right on `statement`. }
program Neighbors;

const
  Blocks: array[0..15] of Char = '...2.|1..3-.4..+';

var
  Grid: array[0..26, 0..26] of Char;
  Rows, Cols, Row, Col, Sides: Integer;

begin
  ReadLn(Rows, Cols);
  for Row := 1 to Rows do
  begin
    for Col := 1 to Cols do Read(Grid[Row, Col]);
    ReadLn;
  end;
  for Row := 1 to Rows do
    for Col := 1 to Cols do
    begin
      Sides := Ord(Pos(Grid[Row - 1, Col], '|+14') > 0) + 2 * Ord(Pos(Grid[Row, Col + 1], '-+34') > 0)
        + 4 * Ord(Pos(Grid[Row + 1, Col], '|+23') > 0) + 8 * Ord(Pos(Grid[Row, Col - 1], '-+12') > 0);
      if (Grid[Row, Col] = '.') and (Sides > 0) then WriteLn(Row, ' ', Col, ' ', Blocks[Sides]);
    end;
end.
