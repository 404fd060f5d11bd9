//! Which files may leave the machine.

use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// The real path of a regular file within one of the `folders`.
pub(crate) fn admit(file: &Path, folders: &[PathBuf]) -> Result<String> {
    let refuse = |cause: &str| format!("cannot upload {:?}: {cause}", file.display());
    if folders.is_empty() {
        return Err(Error::Forbidden(refuse("no folder is allowed with --uploads")));
    }
    let missing =
        |error: std::io::Error| Error::Invalid(refuse(&format!("{error}; check the path")));
    let real = file.canonicalize().map_err(missing)?;
    if file.is_symlink() {
        return Err(Error::Forbidden(refuse("it is a link; give the file itself")));
    }
    if !folders
        .iter()
        .filter_map(|folder| folder.canonicalize().ok())
        .any(|folder| real.starts_with(folder))
    {
        return Err(Error::Forbidden(refuse(&format!(
            "it is outside the allowed folders {folders:?} of --uploads"
        ))));
    }
    if !real.is_file() {
        return Err(Error::Invalid(refuse("it is not a regular file; give files one by one")));
    }
    real.into_os_string()
        .into_string()
        .map_err(|_| Error::Invalid(refuse("its path is not UTF-8; rename it")))
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn only_a_regular_file_in_an_allowed_folder_goes() {
        let root = tempfile::tempdir().unwrap();
        let at = |path: &str| root.path().join(path);
        for folder in ["out/sub", "outer"] {
            fs::create_dir_all(at(folder)).unwrap();
        }
        for file in ["out/sub/a.txt", "outer/b.txt"] {
            fs::write(at(file), "sample").unwrap();
        }
        symlink(at("out/sub/a.txt"), at("out/link")).unwrap();
        symlink(at("outer"), at("out/door")).unwrap();

        let code = |path| admit(&at(path), &[at("out")]).err().map(|error| error.code());
        assert_eq!(code("out/sub/a.txt"), None);
        for path in ["outer/b.txt", "out/../outer/b.txt", "out/link", "out/door/b.txt"] {
            assert_eq!(code(path).as_deref(), Some("forbidden"), "{path}");
        }
        for path in ["out/sub", "out/missing"] {
            assert_eq!(code(path).as_deref(), Some("invalid"), "{path}");
        }
        assert!(matches!(admit(&at("out/sub/a.txt"), &[]), Err(Error::Forbidden(_))));
    }
}
