//! Prints the golden answers.

fn main() -> zonekeeper::Result<()> {
    print!("{}", golden::answers()?);
    Ok(())
}
