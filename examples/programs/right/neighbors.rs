//! Reads the block off the gap's neighbors. Right on `statement`.

const SIDES: [(isize, isize, &str); 4] = [
    (-1, 0, "|+14"),
    (0, 1, "-+34"),
    (1, 0, "|+23"),
    (0, -1, "-+12"),
];

fn main() -> std::io::Result<()> {
    let input = std::io::read_to_string(std::io::stdin())?;
    let grid: Vec<Vec<char>> = input
        .lines()
        .skip(1)
        .map(|line| line.chars().collect())
        .collect();
    for (row, line) in grid.iter().enumerate() {
        for (col, _) in line.iter().enumerate().filter(|(_, cell)| **cell == '.') {
            let opens = |&(down, right, blocks): &(isize, isize, &str)| {
                let next = grid
                    .get(row.wrapping_add_signed(down))
                    .and_then(|line| line.get(col.wrapping_add_signed(right)));
                next.is_some_and(|&cell| blocks.contains(cell))
            };
            let sides = SIDES
                .iter()
                .rev()
                .fold(0, |sum, side| 2 * sum + usize::from(opens(side)));
            if sides > 0 {
                println!(
                    "{} {} {}",
                    row + 1,
                    col + 1,
                    &"...2.|1..3-.4..+"[sides..=sides]
                );
            }
        }
    }
    Ok(())
}
