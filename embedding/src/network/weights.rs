//! Reads tensors from a safetensors file as 32-bit floats. Only what is asked for is read, since most of a multilingual
//! model is its table of words, of which a text needs few rows.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use safetensors::Dtype;
use safetensors::tensor::Metadata;

use crate::Error;

pub(super) struct Weights {
    path: PathBuf,
    file: File,
    header: Metadata,
    data_start: u64,
}

/// Where a tensor is in the file.
pub(super) struct Tensor {
    name: String,
    start: u64,
    dtype: Dtype,
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let open = || -> Result<Self, Box<dyn std::error::Error>> {
            let file = File::open(path)?;
            let (file_length, mut header_length) = (file.metadata()?.len(), [0; 8]);
            file.read_exact_at(&mut header_length, 0)?;
            let data_start = u64::from_le_bytes(header_length).saturating_add(8);
            if data_start > file_length {
                return Err("it is not a safetensors file".into());
            }
            let mut header = vec![0; data_start as usize - 8];
            file.read_exact_at(&mut header, 8)?;
            let header: Metadata = serde_json::from_slice(&header)?;
            if header.data_len() as u64 != file_length - data_start {
                return Err("it does not have the length that its header gives".into());
            }
            Ok(Self { path: path.to_owned(), file, header, data_start })
        };
        open().map_err(|cause| Error::unreadable(path, cause))
    }

    /// The values of the tensor `name`.
    pub fn get(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        self.read(&self.find(name, shape)?, 0, shape.iter().product())
    }

    /// The tensor `name`, which must have the shape that the model's configuration implies.
    pub fn find(&self, name: &str, shape: &[usize]) -> Result<Tensor, Error> {
        // A network that was saved together with a task's head has this prefix.
        let info = self.header.info(name).or_else(|| self.header.info(&format!("bert.{name}")));
        let info = info.ok_or_else(|| self.fault(name, "is missing"))?;
        if info.shape != shape {
            return Err(self.fault(name, &format!("has the shape {:?}, but config.json implies {shape:?}", info.shape)));
        }
        if !matches!(info.dtype, Dtype::F32 | Dtype::F16 | Dtype::BF16) {
            return Err(self.fault(name, &format!("is of type {}, but only F32, F16 and BF16 can be used", info.dtype)));
        }
        Ok(Tensor { name: name.to_owned(), start: self.data_start + info.data_offsets.0 as u64, dtype: info.dtype })
    }

    /// `count` of the tensor's values, from the one at `first` on.
    pub fn read(&self, tensor: &Tensor, first: usize, count: usize) -> Result<Vec<f32>, Error> {
        let size = tensor.dtype.bitsize() / 8;
        let mut bytes = vec![0; count * size];
        let outcome = self.file.read_exact_at(&mut bytes, tensor.start + (first * size) as u64);
        outcome.map_err(|cause| Error::unreadable(&self.path, cause))?;
        let halves = bytes.as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes));
        let values: Vec<f32> = match tensor.dtype {
            Dtype::F16 => halves.map(|bits| rten_simd::f16::from_bits(bits).to_f32()).collect(),
            Dtype::BF16 => halves.map(|bits| f32::from_bits(u32::from(bits) << 16)).collect(),
            _ => bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
        };
        // Unlike `all`, a fold is vectorised.
        if values.iter().fold(true, |are_finite, value| are_finite & value.is_finite()) {
            Ok(values)
        } else {
            Err(self.fault(&tensor.name, "holds values that are not finite numbers"))
        }
    }

    fn fault(&self, tensor: &str, cause: &str) -> Error {
        Error::unreadable(&self.path, format!("the tensor `{tensor}` {cause}"))
    }
}
