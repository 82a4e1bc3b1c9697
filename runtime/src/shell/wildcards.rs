//! Replaces a field that holds wildcards with the names that it matches.

use std::rc::Rc;

use super::analysis::{Analysed, Analysis};
use super::effects::Access;
use super::fields::Field;
use super::value::{Arg, NUMBER, Origin, UNKNOWN};
use crate::files::glob;
use crate::wildcard;

impl Analysis<'_> {
    pub fn match_wildcards(&mut self, field: Field, args: &mut Vec<Arg>) -> Analysed<()> {
        let Field { arg, pattern, is_extended, .. } = field;
        self.spend(1)?;
        let Some(pattern) = pattern.filter(|pattern| wildcard::literal(pattern).is_none()) else {
            args.push(arg);
            return Ok(());
        };
        if arg.text.contains(UNKNOWN) {
            return self.match_partly_known(arg, &pattern, is_extended, args);
        }
        let pattern: Rc<str> = pattern.replace(NUMBER, "[-0-9]*").into();
        let Some(matches) = self.glob(&pattern, is_extended) else {
            args.push(Arg { sources: arg.sources, ..Arg::unknown_words() });
            return Ok(());
        };
        self.spend(matches.len())?;
        let origin = Origin::Glob(pattern.clone());
        if matches.is_empty() {
            if !self.state.null_glob || self.choices.pick(None, 2) == 0 {
                args.push(Arg { origin, ..arg });
            }
            return Ok(());
        }
        // Whatever is done with the matches, the shell has listed their directory.
        let fixed = pattern.split('/').take_while(|component| wildcard::literal(component).is_some());
        let listed = wildcard::literal(&fixed.collect::<Vec<_>>().join("/")).unwrap_or_default();
        self.touch(&arg.with_text(listed), Access::List, None)?;
        args.extend(matches.into_iter().map(|text| Arg { origin: origin.clone(), ..arg.with_text(text) }));
        Ok(())
    }

    /// Beside an unknown part, what a wildcard stands for is unknown too, unless that part goes over a list.
    fn match_partly_known(
        &mut self,
        arg: Arg,
        pattern: &str,
        is_extended: bool,
        args: &mut Vec<Arg>,
    ) -> Analysed<()> {
        const MOST_PATTERNS: usize = 256;
        if let Origin::Each(values) = &arg.origin
            && values.len() <= MOST_PATTERNS
            && !is_extended
        {
            let mut all = Vec::new();
            for (value, text) in values.iter().zip(arg.values()) {
                let matches = self.glob(&pattern.replacen(UNKNOWN, &super::as_wildcard(value), 1), false);
                let matches = matches.unwrap_or_else(|| vec![UNKNOWN.into()]);
                self.spend(1 + matches.len())?;
                all.extend(if matches.is_empty() { vec![text.into_owned()] } else { matches });
            }
            args.push(Arg { possible: arg.possible, sources: arg.sources, ..Arg::each(all) });
            return Ok(());
        }
        let known = wildcard::tokens(pattern)
            .map(|token| if let wildcard::Token::Char(c) = token { c } else { UNKNOWN });
        args.push(Arg { text: known.collect(), splits: true, origin: Origin::Plain, ..arg });
        Ok(())
    }

    /// The paths that a wildcard matches now; `None` if they cannot all be found.
    pub fn glob(&mut self, pattern: &str, has_dot_files: bool) -> Option<Vec<String>> {
        let directory = &self.frame.directory;
        if !self.surroundings.uses_disk || !pattern.starts_with('/') && !super::is_known(directory) {
            return Some(Vec::new());
        }
        let options = glob::Options {
            dot_files: has_dot_files || self.state.dot_glob,
            case_blind: self.state.case_blind_glob,
            deadline: self.search_deadline(),
        };
        glob::expand(pattern, directory, options)
    }
}
