//! Copying state without allocating.

/// Implements `Clone` field by field, so that `clone_from` reuses buffers. The derive does not.
///
/// A world that is cloned often, as by a bot that looks ahead, wants this. Fields after a `;` are lists that are
/// usually empty.
///
/// ```
/// struct Pot { water: u32, seeds: Vec<u32> }
/// cardwave_runtime::clone_by_fields!(impl for Pot { water; seeds });
///
/// let mut copy = Pot { water: 0, seeds: Vec::with_capacity(8) };
/// copy.clone_from(&Pot { water: 1, seeds: vec![2] });
/// assert!(copy.seeds == [2] && copy.seeds.capacity() >= 8);
/// ```
#[macro_export]
macro_rules! clone_by_fields {
    (impl$([$($generics:tt)*])? for $type:ty { $($field:ident),* $(; $($list:ident),+)? $(,)? }) => {
        impl$(<$($generics)*>)? Clone for $type {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field),)* $($($list: self.$list.clone()),+)? }
            }

            #[inline]
            fn clone_from(&mut self, source: &Self) {
                $(Clone::clone_from(&mut self.$field, &source.$field);)*
                $($(if self.$list.len() | source.$list.len() != 0 {
                    self.$list.clone_from(&source.$list);
                })+)?
            }
        }
    };
}
