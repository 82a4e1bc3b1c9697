//! A directory of records that expire.

use std::fs;
use std::io;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::state::record;

pub trait Shelved: Serialize + DeserializeOwned {
    const DIRECTORY: &str;

    /// In seconds since 1970.
    fn expires(&self) -> i64;
}

pub struct Shelf<T> {
    directory: PathBuf,
    kind: PhantomData<T>,
}

impl<T: Shelved> Shelf<T> {
    pub fn new(state: &Path) -> Self {
        Self { directory: state.join(T::DIRECTORY), kind: PhantomData }
    }

    pub fn put(&self, id: &str, value: &T) -> io::Result<()> {
        record::write(&self.path(id)?, value)
    }

    /// What has expired is removed; what is damaged or was not written here counts as absent.
    pub fn get(&self, id: &str) -> Option<T> {
        let record = record::read::<T>(&self.path(id).ok()?).ok()??;
        if record.value.expires() <= Timestamp::now().as_second() {
            _ = self.remove(id);
            return None;
        }
        record.is_original.then_some(record.value)
    }

    /// Of several processes that try at once, one succeeds.
    pub fn remove(&self, id: &str) -> io::Result<()> {
        fs::remove_file(self.path(id)?)
    }

    /// With their ids, the first to expire first.
    pub fn all(&self) -> Vec<(String, T)> {
        let names = fs::read_dir(&self.directory).into_iter().flatten().flatten();
        let ids =
            names.filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(".json")?.to_owned()));
        let mut all: Vec<_> = ids.filter_map(|id| self.get(&id).map(|value| (id, value))).collect();
        all.sort_by_key(|(id, value)| (value.expires(), id.clone()));
        all
    }

    fn path(&self, id: &str) -> io::Result<PathBuf> {
        if !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(self.directory.join(format!("{id}.json")))
    }
}
