//! Brings a save of an older format up to this build's.

use super::shapes::Save;

/// The first takes a save from format 1 to 2, the next from 2 to 3, and so on. Format 1 is the only one so far.
const MIGRATIONS: &[fn(&mut Save)] = &[];

/// The version of the save format that this build writes, and the newest that it reads.
pub(super) const SAVE_FORMAT: u32 = MIGRATIONS.len() as u32 + 1;

pub(super) fn migrate(save: &mut Save) {
    for migration in due(MIGRATIONS, save.format) {
        migration(save);
    }
    save.format = SAVE_FORMAT;
}

/// Those that a save of this format has not been through.
fn due<T>(migrations: &[T], format: u32) -> &[T] {
    migrations.get(format.saturating_sub(1) as usize..).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::due;

    #[test]
    fn a_save_goes_through_the_migrations_after_its_format_in_order() {
        let migrations = ["1 to 2", "2 to 3"];
        assert_eq!(due(&migrations, 1), ["1 to 2", "2 to 3"]);
        assert_eq!(due(&migrations, 2), ["2 to 3"]);
        assert!(due(&migrations, 3).is_empty());
    }
}
