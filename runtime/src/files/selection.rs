//! Works out the names that `find`, `ls` or `grep -l` would print.

use std::ops::ControlFlow;
use std::path::Path;
use std::rc::Rc;
use std::time::Instant;

use super::glob::MOST_MATCHES;
use super::{Entry, Filter, Visitor, path, walk};

/// The files that a search would name.
#[derive(Debug, PartialEq)]
pub struct Selection {
    /// Each start as an absolute path, and as the program spells it.
    pub starts: Vec<(String, String)>,
    pub filter: Rc<Filter>,
    pub naming: Naming,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// As `find`: directories and the starts too.
    Everything,
    /// As `grep -l`: files alone.
    Files,
    /// As `ls`: bare names.
    Entries,
}

impl Selection {
    /// `None` if there are too many, or they cannot all be found.
    pub fn names(&self, home: &Path, deadline: Instant) -> Option<Vec<String>> {
        let mut names = Vec::new();
        for (start, spelled) in &self.starts {
            let is_directory = Path::new(start).is_dir();
            // The line may yet make it. A wildcard that matched nothing stands for its own matches.
            if self.naming == Naming::Entries && !spelled.contains('*') && !Path::new(start).exists() {
                return None;
            }
            if self.names_start(spelled, is_directory) {
                names.push(spelled.clone());
            }
            if is_directory && self.filter.max_depth != Some(0) {
                let mut collector = Collector { names: &mut names, spelled, naming: self.naming };
                walk(start, spelled, &self.filter, home, deadline, &mut collector).ok()?;
            }
        }
        let is_whole = names.len() <= MOST_MATCHES;
        names.retain(|name| self.filter.sieves.iter().all(|sieve| sieve.keeps(name)));
        is_whole.then_some(names)
    }

    fn names_start(&self, spelled: &str, is_directory: bool) -> bool {
        let (is_link, is_unfollowed_link, is_behind_link) = (false, false, false);
        let name = path::name(spelled);
        let entry = Entry { name, relative: "", is_directory, is_link, is_unfollowed_link, is_behind_link };
        match (&self.filter.test, self.naming) {
            _ if self.filter.min_depth > 0 => false,
            (Some(test), Naming::Everything) => test.outcome(&entry, &|| spelled.into()).selected,
            (_, naming) => naming == Naming::Everything || !is_directory,
        }
    }
}

struct Collector<'a> {
    names: &'a mut Vec<String>,
    spelled: &'a str,
    naming: Naming,
}

impl Visitor for Collector<'_> {
    fn visit(&mut self, entry: &Entry<'_>) -> ControlFlow<()> {
        match self.naming {
            Naming::Files if entry.is_directory => {}
            Naming::Entries => self.names.push(entry.name.into()),
            _ => self.names.push(path::join(self.spelled, entry.relative)),
        }
        if self.names.len() > MOST_MATCHES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
