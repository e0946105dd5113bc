//! Telling whether a picture can be shown, without the cost of decoding it.

use std::io::{self, BufRead, Read, Seek};
use std::path::Path;

use imagesize::{ImageError, ImageType};

use super::Home;
use crate::platform::{EntryKind, Reader, Store};

/// The most pixels along either side, which is what common graphics cards take as one texture.
pub const LONGEST_SIDE: usize = 8_192;

const LFS_POINTER: &[u8] = b"version https://git-lfs";
const PNG_SIGNATURE: &[u8] = b"\x89PNG";
const PNG_END: &[u8] = b"IEND";
const JPEG_END: u8 = 0xd9;
const JPEG_SIGNATURE: &[u8] = b"\xff\xd8";

/// Worded to follow the picture's name.
#[derive(Debug, thiserror::Error)]
pub enum PictureError {
    #[error("is a Git LFS pointer, and not the picture itself")]
    LfsPointer,
    #[error("is not a PNG or JPEG picture")]
    OtherFormat,
    #[error("is damaged or cut short")]
    Damaged,
    #[error("is {width} × {height} pixels, and a side may have at most {LONGEST_SIDE}")]
    TooLarge { width: usize, height: usize },
    #[error("is outside the project")]
    Outside,
    #[error("cannot be read: {0}")]
    Unreadable(io::Error),
}

impl PictureError {
    pub fn fix(&self) -> &'static str {
        match self {
            Self::LfsPointer => "install Git LFS, and run `git lfs pull`",
            Self::OtherFormat => "save it as PNG or JPEG",
            Self::Damaged | Self::Unreadable(_) => "copy or export it again",
            Self::TooLarge { .. } => "scale it down",
            Self::Outside => "move it into the project's folder",
        }
    }
}

impl From<io::Error> for PictureError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Damaged } else { Self::Unreadable(error) }
    }
}

impl From<ImageError> for PictureError {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::IoError(error) => error.into(),
            ImageError::NotSupported => Self::OtherFormat,
            ImageError::CorruptedImage => Self::Damaged,
        }
    }
}

/// A sound picture of a project's, by the path that an `art` field has.
pub fn read(store: &dyn Store, home: &Home, art: &str) -> Result<Vec<u8>, PictureError> {
    let Some(folder) = home.folder() else {
        return of_sample(art).map(<[u8]>::to_vec).ok_or(PictureError::Outside);
    };
    let path = folder.join(art);
    if !store.is_inside(&path, folder) {
        return Err(PictureError::Outside);
    }
    if store.kind(&path).is_some_and(|kind| kind != EntryKind::File) {
        return Err(PictureError::OtherFormat);
    }
    check(store, &path)?;
    let mut bytes = Vec::new();
    store.open(&path)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The picture that the starter or the duel has at this path.
pub fn of_sample(art: &str) -> Option<&'static [u8]> {
    let mut files = cardwave_samples::starter().into_iter().chain(cardwave_samples::duel());
    files.find(|(path, _)| *path == Path::new(art) && path.starts_with("art")).map(|(_, bytes)| bytes)
}

pub fn check(store: &dyn Store, path: &Path) -> Result<(), PictureError> {
    let mut file = store.open(path)?;
    let start = file.fill_buf()?;
    if start.starts_with(LFS_POINTER) {
        return Err(PictureError::LfsPointer);
    }
    if !start.is_empty() && !start.starts_with(PNG_SIGNATURE) && !start.starts_with(JPEG_SIGNATURE) {
        return Err(PictureError::OtherFormat);
    }
    let format = imagesize::reader_type(&mut file)?;
    let imagesize::ImageSize { width, height } = format.reader_size(&mut file)?;
    if width.max(height) > LONGEST_SIDE {
        return Err(PictureError::TooLarge { width, height });
    }
    // Most files stop at their end marker, which saves reading the rest.
    file.seek(io::SeekFrom::End(-8))?;
    let tail: [u8; 8] = take(&mut file)?;
    file.rewind()?;
    match format {
        ImageType::Png if !tail.starts_with(PNG_END) => find_png_end(file)?,
        ImageType::Jpeg if !tail.ends_with(&[0xff, JPEG_END]) => find_jpeg_end(file)?,
        _ => {}
    }
    Ok(())
}

fn take<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// After its signature, a PNG is chunks: each a length, a name, the data and a checksum.
fn find_png_end(mut file: impl Reader) -> io::Result<()> {
    take::<8>(&mut file)?;
    loop {
        let length = u32::from_be_bytes(take(&mut file)?);
        let name: [u8; 4] = take(&mut file)?;
        file.seek_relative(length.into())?;
        take::<4>(&mut file)?;
        if name == PNG_END {
            return Ok(());
        }
    }
}

/// A JPEG is markers, each after a 0xFF. Segments are jumped over, as one may hold a thumbnail with its own end.
fn find_jpeg_end(mut file: impl Reader) -> io::Result<()> {
    loop {
        file.skip_until(0xff)?;
        match take(&mut file)? {
            [JPEG_END] => return Ok(()),
            [0xff] => file.seek_relative(-1)?,
            // An escaped 0xFF in the pixel data, and the markers that have no segment.
            [0x00 | 0x01 | 0xd0..=0xd8] => {}
            _ => {
                let length = u16::from_be_bytes(take(&mut file)?);
                file.seek_relative(i64::from(length.saturating_sub(2)))?;
            }
        }
    }
}
