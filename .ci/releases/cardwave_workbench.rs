//! The released tests of the example world read their sample through the workbench, which is outside the promises.
//! This gives them the few names that they use, and does the work with today's `cardwave export`.

pub mod project {
    use std::io;
    use std::path::{Path, PathBuf};
    use std::process::Command;
    use std::sync::atomic::{AtomicUsize, Ordering};

    pub struct ProjectFiles {
        pub settings: Settings,
        pub definitions: Vec<File>,
    }

    pub struct Settings {
        /// The project's folder, which is all that an export needs.
        pub read: io::Result<PathBuf>,
    }

    pub struct File {
        pub text: Box<str>,
    }

    impl ProjectFiles {
        /// Reads only the top folder, where the catalogue is.
        pub fn open(folder: &Path) -> io::Result<Self> {
            let mut definitions = Vec::new();
            for entry in folder.read_dir()? {
                let path = entry?.path();
                if path.extension().is_some_and(|extension| extension == "ron") {
                    definitions.push(File { text: std::fs::read_to_string(path)?.into() });
                }
            }
            Ok(Self { settings: Settings { read: folder.canonicalize() }, definitions })
        }

        pub fn readable(&self) -> &[File] {
            &self.definitions
        }
    }

    pub fn bundle_text(folder: &Path, _definitions: &[File]) -> String {
        // Tests run side by side, so each export has a file of its own.
        static EXPORTS: AtomicUsize = AtomicUsize::new(0);
        let bundle = folder.with_extension(format!("{}.ron", EXPORTS.fetch_add(1, Ordering::Relaxed)));
        let cardwave = std::env::var_os("CARDWAVE").expect("the path of cardwave");
        let status = Command::new(cardwave).arg("export").arg(folder).arg("-o").arg(&bundle).status();
        assert!(status.expect("cardwave runs").success(), "the export failed");
        std::fs::read_to_string(bundle).expect("a bundle")
    }
}
