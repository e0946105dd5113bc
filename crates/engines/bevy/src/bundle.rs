use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AsyncReadExt, LoadContext};
use bevy_reflect::TypePath;
use cardwave_host::{BundleError, Content};

/// An exported bundle, in RON or JSON, whatever its file is called.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct CardBundle(pub Content);

#[derive(TypePath)]
pub(crate) struct Loader;

#[derive(Debug, thiserror::Error)]
pub(crate) enum LoadError {
    #[error(transparent)]
    Read(#[from] std::io::Error),
    #[error(transparent)]
    Bundle(#[from] BundleError),
}

impl AssetLoader for Loader {
    type Asset = CardBundle;
    type Settings = ();
    type Error = LoadError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> Result<CardBundle, LoadError> {
        let mut text = String::new();
        reader.read_to_string(&mut text).await?;
        Ok(CardBundle(Content::from_bundle(&text)?))
    }
}
