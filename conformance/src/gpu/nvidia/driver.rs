//! The few functions of NVIDIA's driver that load PTX and run it.
#![expect(unsafe_code, reason = "the driver is a C library")]

use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::{null, null_mut};

use anyhow::{Context, Result, bail};
use libloading::Library;

use super::launch::{Argument, Launch};

type Handle = *mut c_void;
const STACK_LIMIT: i32 = 0;
const STACK_BYTES: usize = 16 << 10;

/// A module of PTX on the first GPU. It lasts until the process ends, like the state that a fault leaves.
pub struct Module {
    library: Library,
    handle: Handle,
}

/// Calls a function of the driver, and turns its status into an error.
macro_rules! call {
    ($library:expr, $name:ident($($argument:expr => $ty:ty),*)) => {{
        // SAFETY: The types are those in cuda.h, and each pointer is to memory that outlives the call.
        let status = unsafe { $library.get::<unsafe extern "C" fn($($ty),*) -> i32>(stringify!($name).as_bytes())?($($argument),*) };
        check(&$library, stringify!($name), status)
    }};
}

fn check(library: &Library, function: &str, status: i32) -> Result<()> {
    if status == 0 {
        return Ok(());
    }
    let mut name: *const c_char = null();
    // SAFETY: As above. The driver gives a static string, or null for a status that it does not know.
    let name = unsafe {
        library.get::<unsafe extern "C" fn(i32, *mut *const c_char) -> i32>(b"cuGetErrorName")?(
            status, &mut name,
        );
        if name.is_null() { c"an unknown error" } else { CStr::from_ptr(name) }
    };
    bail!("{function} gives {}", name.to_string_lossy())
}

pub fn open() -> Result<Library> {
    // SAFETY: The driver's initializers have no preconditions.
    unsafe { Library::new("libcuda.so.1") }.context("this needs an NVIDIA GPU and its driver")
}

impl Module {
    pub fn load(ptx: &str) -> Result<Module> {
        let library = open()?;
        let (mut context, mut handle, ptx) = (null_mut(), null_mut(), CString::new(ptx)?);
        call!(library, cuInit(0 => u32))?;
        call!(library, cuDevicePrimaryCtxRetain(&mut context => *mut Handle, 0 => i32))?;
        call!(library, cuCtxSetCurrent(context => Handle))?;
        call!(library, cuCtxSetLimit(STACK_LIMIT => i32, STACK_BYTES => usize))?;
        call!(library, cuModuleLoadData(&mut handle => *mut Handle, ptx.as_ptr() => *const c_char))?;
        Ok(Module { library, handle })
    }

    /// Runs a kernel, which must take the arguments of the launch, and compares its buffers.
    pub fn run(&self, launch: &Launch) -> Result<()> {
        let (library, name, mut kernel) =
            (&self.library, CString::new(&*launch.kernel)?, null_mut());
        call!(library, cuModuleGetFunction(&mut kernel => *mut Handle, self.handle => Handle, name.as_ptr() => *const c_char))?;
        let (mut values, mut buffers) = (Vec::new(), Vec::new());
        for argument in &launch.arguments {
            values.push(match argument {
                Argument::Value(bytes) => bytes.clone(),
                Argument::Buffer(bytes, expected) => {
                    let mut address = 0;
                    call!(library, cuMemAlloc_v2(&mut address => *mut u64, bytes.len() => usize))?;
                    call!(library, cuMemcpyHtoD_v2(address => u64, bytes.as_ptr() => *const u8, bytes.len() => usize))?;
                    buffers.push((address, bytes.len(), expected));
                    address.to_le_bytes().to_vec()
                }
            });
        }
        let pointers: Vec<*const u8> = values.iter().map(|value| value.as_ptr()).collect();
        let ([x, y, z], [width, height, depth]) = (launch.blocks, launch.threads);
        call!(library, cuLaunchKernel(
            kernel => Handle, x => u32, y => u32, z => u32, width => u32, height => u32, depth => u32,
            0 => u32, null_mut() => Handle, pointers.as_ptr() => *const *const u8, null_mut() => Handle
        ))?;
        call!(library, cuCtxSynchronize())?;
        for (address, size, expected) in buffers {
            let mut bytes = vec![0; size];
            call!(library, cuMemcpyDtoH_v2(bytes.as_mut_ptr() => *mut u8, address => u64, size => usize))?;
            call!(library, cuMemFree_v2(address => u64))?;
            expected.iter().try_for_each(|expected| expected.compare(&bytes))?;
        }
        Ok(())
    }
}
