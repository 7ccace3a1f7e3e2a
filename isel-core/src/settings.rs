//! Makes a struct of one of the tables of settings in `isel-ops`.

macro_rules! define {
    ($name:ident { $($(#[$doc:meta])* $field:ident: $type:ty = $default:expr $(, $word:literal $how:ident $reader:ident)?;)* }) => {
        #[derive(Clone, Copy)]
        pub struct $name {
            $($(#[$doc])* pub $field: $type,)*
        }

        impl $name {
            pub const DEFAULT: $name = $name { $($field: $default,)* };
        }
    };
}

pub(crate) use define;
