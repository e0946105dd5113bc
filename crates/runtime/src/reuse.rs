/// Implements `Clone` field by field, so that `clone_from` reuses buffers. The derive does not.
#[macro_export]
#[doc(hidden)]
macro_rules! clone_by_fields {
    (impl$([$($generics:tt)*])? for $type:ty { $($field:ident),+ $(,)? }) => {
        impl$(<$($generics)*>)? Clone for $type {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),+ }
            }

            fn clone_from(&mut self, source: &Self) {
                $(Clone::clone_from(&mut self.$field, &source.$field);)+
            }
        }
    };
}
