//! Structs of named features, which turn into the rows that the forests see.

/// Which way a split on a feature may move the score as the feature grows. Such constraints carry over to texts unlike the training data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trend {
    Free,
    Rising,
    Falling,
}

/// One column of a row.
#[derive(Clone, Debug)]
pub struct Feature {
    /// The path of the field, such as `evidence.peak.run`.
    pub name: String,
    pub trend: Trend,
}

/// A number, or a struct of them.
pub(super) trait Features {
    /// Lists the columns of a field that has this type. A trend of the field overrides those inside it.
    fn list(name: &str, trend: Option<Trend>, columns: &mut Vec<Feature>) {
        columns.push(Feature { name: name.to_owned(), trend: trend.unwrap_or(Trend::Free) });
    }

    fn write(&self, row: &mut Vec<f32>);

    fn columns() -> Vec<Feature> {
        let mut columns = Vec::new();
        Self::list("", None, &mut columns);
        columns
    }
}

impl Features for f32 {
    fn write(&self, row: &mut Vec<f32>) {
        row.push(*self);
    }
}

impl Features for usize {
    fn write(&self, row: &mut Vec<f32>) {
        row.push(*self as f32);
    }
}

impl Features for bool {
    fn write(&self, row: &mut Vec<f32>) {
        row.push(f32::from(*self));
    }
}

impl<T: Features, const N: usize> Features for [T; N] {
    fn list(name: &str, trend: Option<Trend>, columns: &mut Vec<Feature>) {
        (0..N).for_each(|at| T::list(&format!("{name}.{at}"), trend, columns));
    }

    fn write(&self, row: &mut Vec<f32>) {
        self.iter().for_each(|item| item.write(row));
    }
}

/// Declares a struct of [`Features`]. A field's type may be followed by `=` and its [`Trend`].
macro_rules! features {
    (
        $(#[$about:meta])*
        struct $name:ident { $($(#[$field_about:meta])* $field:ident: $type:ty $(= $trend:ident)?,)* }
    ) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Default)]
        pub(in crate::learned) struct $name { $($(#[$field_about])* pub $field: $type,)* }

        impl crate::learned::features::Features for $name {
            fn list(name: &str, trend: Option<crate::learned::Trend>, columns: &mut Vec<crate::learned::Feature>) {
                $(<$type as crate::learned::features::Features>::list(
                    format!("{name}.{}", stringify!($field)).trim_start_matches('.'),
                    trend $(.or(Some(crate::learned::Trend::$trend)))?,
                    columns,
                );)*
            }

            #[inline]
            fn write(&self, row: &mut Vec<f32>) {
                $(crate::learned::features::Features::write(&self.$field, row);)*
            }
        }
    };
}

pub(super) use features;
