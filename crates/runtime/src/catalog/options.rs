/// An enum that a node offers as a setting. Define one with [`options!`](crate::options).
pub trait Options: Copy + Send + Sync + 'static {
    /// Every option, the default first. Never empty.
    const ALL: &'static [Self];
    /// The permanent spelling of each, in the order of `ALL`.
    const NAMES: &'static [&'static str];

    /// Its spelling in files.
    fn name(self) -> &'static str;

    /// The option with exactly this spelling.
    fn parse(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|option| option.name() == name)
    }
}

/// Defines an enum of [`Options`]. The first is the default.
///
/// ```
/// cardwave_runtime::options! {
///     /// Which end of a pile.
///     pub enum End { Top = "top", Bottom = "bottom" }
/// }
/// ```
#[macro_export]
macro_rules! options {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $vis enum $name {
            $($(#[$doc])* $variant),+
        }

        impl $crate::Options for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];
            const NAMES: &'static [&'static str] = &[$($text),+];

            fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }
    };
}
