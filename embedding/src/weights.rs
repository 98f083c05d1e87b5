//! Reads tensors from a safetensors file as 32-bit floats.

use std::path::Path;

use safetensors::{Dtype, SafeTensors};

use crate::Error;

pub(crate) struct Weights<'a> {
    path: &'a Path,
    tensors: SafeTensors<'a>,
}

impl<'a> Weights<'a> {
    pub fn parse(path: &'a Path, bytes: &'a [u8]) -> Result<Self, Error> {
        Ok(Self { path, tensors: SafeTensors::deserialize(bytes).map_err(|cause| Error::unreadable(path, cause))? })
    }

    /// The tensor `name`, which must have the shape that the model's configuration implies.
    pub fn get(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        let fault = |cause: String| Error::unreadable(self.path, format!("the tensor `{name}` {cause}"));
        // A network that was saved together with a task's head has this prefix.
        let tensor = self.tensors.tensor(name).or_else(|_| self.tensors.tensor(&format!("bert.{name}")));
        let tensor = tensor.map_err(|_| fault("is missing".to_owned()))?;
        if tensor.shape() != shape {
            return Err(fault(format!("has the shape {:?}, but config.json implies {shape:?}", tensor.shape())));
        }
        let halves = tensor.data().as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes));
        let values: Vec<f32> = match tensor.dtype() {
            Dtype::F32 => tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
            Dtype::F16 => halves.map(|bits| rten_simd::f16::from_bits(bits).to_f32()).collect(),
            Dtype::BF16 => halves.map(|bits| f32::from_bits(u32::from(bits) << 16)).collect(),
            other => return Err(fault(format!("is of type {other}, but only F32, F16 and BF16 can be used"))),
        };
        if values.iter().all(|value| value.is_finite()) {
            Ok(values)
        } else {
            Err(fault("holds values that are not finite numbers".to_owned()))
        }
    }
}
