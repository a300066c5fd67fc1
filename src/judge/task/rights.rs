//! Who may use a package.

/// The licences that the package formats know, under their names there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum License {
    Unknown,
    #[strum(serialize = "public domain")]
    PublicDomain,
    Cc0,
    #[strum(serialize = "cc by")]
    CcBy,
    #[strum(serialize = "cc by-sa")]
    CcBySa,
    Educational,
    Permission,
}

impl License {
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    /// Takes any case, and a hyphen for a space.
    pub(crate) fn named(name: &str) -> Option<License> {
        let is_named = |license: &License| {
            license
                .name()
                .replace(' ', "-")
                .eq_ignore_ascii_case(&name.replace(' ', "-"))
        };
        <License as strum::VariantArray>::VARIANTS
            .iter()
            .copied()
            .find(is_named)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Rights {
    pub(crate) license: Option<License>,
    pub(crate) owner: Option<String>,
}
