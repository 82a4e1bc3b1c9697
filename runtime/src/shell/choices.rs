//! Goes through every reading of one command, where a variable has several values or an option two
//! meanings. The command is analysed once for each combination of the choices that it asks for.

#[derive(Debug, Default)]
pub struct Choices {
    made: Vec<Choice>,
    /// How many the current reading has asked for.
    asked: usize,
}

#[derive(Debug)]
struct Choice {
    /// Choices about the same thing agree within a reading.
    subject: Option<String>,
    picked: usize,
    count: usize,
}

impl Choices {
    /// Which of `count` alternatives the current reading takes.
    pub fn pick(&mut self, subject: Option<&str>, count: usize) -> usize {
        if count < 2 {
            return 0;
        }
        let same = |choice: &&Choice| {
            subject.is_some() && choice.subject.as_deref() == subject && choice.count == count
        };
        if let Some(earlier) = self.made[..self.asked].iter().find(same) {
            return earlier.picked;
        }
        if self.asked == self.made.len() {
            self.made.push(Choice { subject: subject.map(String::from), picked: 0, count });
        }
        self.asked += 1;
        self.made[self.asked - 1].picked.min(count - 1)
    }

    /// Moves on to the next reading, if there is one.
    pub fn advance(&mut self) -> bool {
        self.made.truncate(self.asked);
        self.asked = 0;
        while let Some(last) = self.made.last_mut() {
            last.picked += 1;
            if last.picked < last.count {
                return true;
            }
            self.made.pop();
        }
        false
    }
}
