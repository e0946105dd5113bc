//! Copying state without allocating.

/// Implements `Clone` field by field, so that `clone_from` reuses buffers. The derive does not.
///
/// Fields after a `;` are lists that are usually empty.
#[macro_export]
#[doc(hidden)]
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
