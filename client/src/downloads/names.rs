//! Names for downloaded files, which cannot leave the folder or replace a file.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// Most file systems take 255 bytes, and a number may be added.
const LONGEST_NAME: usize = 200;

/// Moves a whole file into the folder, under the name that the site has proposed.
pub(super) fn keep(folder: &Path, whole: &Path, proposed: &str) -> io::Result<PathBuf> {
    fs::metadata(whole)?;
    let name = safe_name(proposed);
    let (stem, extension) = name.split_at(name.find('.').unwrap_or(name.len()));
    let mut path = folder.join(&name);
    for copy in 2.. {
        match File::create_new(&path) {
            Ok(_) => break,
            Err(taken) if taken.kind() == io::ErrorKind::AlreadyExists => {
                path = folder.join(format!("{stem} ({copy}){extension}"));
            }
            Err(error) => return Err(error),
        }
    }
    fs::rename(whole, &path).inspect_err(|_| _ = fs::remove_file(&path))?;
    Ok(path)
}

pub(super) fn safe_name(proposed: &str) -> String {
    let is_unsafe = |c: char| crate::text::is_unprintable(c) || "/\\:*?\"<>|[]".contains(c);
    let name = proposed.replace(is_unsafe, "_");
    let name = name[name.ceil_char_boundary(name.len().saturating_sub(LONGEST_NAME))..]
        .trim_matches(['.', ' ']);
    if name.is_empty() { "download" } else { name }.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_in_the_folder_and_replaces_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let long = "é".repeat(300) + ".csv";
        let proposed = [
            "../../x",
            "/etc/x",
            "..",
            "C:\\x",
            ".profile",
            "a\u{1b}.txt",
            "r.csv",
            "r.csv",
            &long,
        ];
        let kept = proposed.map(|name| {
            fs::write(folder.path().join("guid"), name).unwrap();
            keep(folder.path(), &folder.path().join("guid"), name).unwrap()
        });
        let names =
            kept.each_ref().map(|path| path.strip_prefix(&folder).unwrap().to_str().unwrap());
        let expected =
            ["_.._x", "_etc_x", "download", "C__x", "profile", "a_.txt", "r.csv", "r (2).csv"];
        assert_eq!(names[..8], expected);
        assert!(names[8].ends_with("é.csv"));
        assert_eq!(kept.map(|path| fs::read_to_string(path).unwrap()), proposed);
    }
}
