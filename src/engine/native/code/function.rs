//! One function of machine code, and the memory that holds it.
#![allow(unsafe_code)]

use std::sync::{Mutex, OnceLock, PoisonError};

use cranelift_codegen::ir::{AbiParam, types};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, ModuleError, default_libcall_names};

use super::emitter::Emitter;
use crate::engine::native::bailout::Bailout;
use crate::engine::native::reuse::ARGUMENTS;
use crate::engine::native::routine::Routine;
use crate::search::ListKey;

/// The arguments of a function, and its progress on return. The module that builds one says which fields it uses.
#[repr(C)]
pub struct CallContext {
    pub arena: *const u8,
    pub params: *const i64,
    /// The answers of callbacks, and the index of the last word. A callback may move them.
    pub heap: *const i64,
    pub heap_last: usize,
    pub callback: CallbackFunction,
    pub must_scan: MustScanFunction,
    /// What those two functions need.
    pub host: *mut (),
    pub states: *const u64,
    pub count: usize,
    pub words: *mut u64,
    pub costs: *mut i64,
    pub ways: *mut i64,
    pub origins: *mut u32,
    pub seen: *mut u8,
    pub room: usize,
    pub done: usize,
    pub made: usize,
    pub fuel: i64,
    pub arguments: [i64; ARGUMENTS],
}

/// Takes the context, a site, its inputs and their number, and a slot or 0. Gives the address of the answer, or 0.
pub type CallbackFunction = unsafe extern "C" fn(*mut CallContext, usize, *const i64, usize, usize) -> usize;

/// Takes the context, the key of a list of moves, and the address of a state. Gives all ones, or 0 to skip the list.
pub type MustScanFunction = unsafe extern "C" fn(*mut CallContext, *const ListKey, usize) -> i64;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u64)]
pub enum CallStatus {
    Done,
    Fault,
    OutOfRoom,
    /// It has done its share for one call.
    Paused,
    Goal,
}

pub struct JitFunction {
    address: unsafe extern "C" fn(*mut CallContext) -> CallStatus,
    /// Never locked: the mutex only lets threads share the function.
    module: Mutex<Option<JITModule>>,
}

impl JitFunction {
    /// With `traps`, the code stops the process on any value outside its interval.
    pub fn new(routine: &Routine, traps: bool, build: impl FnOnce(&mut Emitter)) -> Result<Self, Bailout> {
        let mut module =
            JITModule::new(JITBuilder::with_isa(isa().map_err(Bailout::Cranelift)?, default_libcall_names()));
        let mut context = module.make_context();
        context.func.signature.params.push(AbiParam::new(types::I64));
        context.func.signature.returns.push(AbiParam::new(types::I64));
        let id = module.declare_anonymous_function(&context.func.signature).map_err(bailout)?;
        let mut scratch = FunctionBuilderContext::new();
        let mut emitter = Emitter::new(FunctionBuilder::new(&mut context.func, &mut scratch), routine, traps);
        build(&mut emitter);
        emitter.builder.seal_all_blocks();
        emitter.builder.finalize(module.target_config());
        module.define_function(id, &mut context).map_err(bailout)?;
        // All that is left is to make the pages executable.
        module.finalize_definitions().map_err(|_| Bailout::NoExecutableMemory)?;
        // SAFETY: the function has just been compiled with this signature in the platform's own calling convention, and
        // it returns nothing but a `CallStatus`.
        let address = unsafe {
            std::mem::transmute::<*const u8, unsafe extern "C" fn(*mut CallContext) -> CallStatus>(
                module.get_finalized_function(id),
            )
        };
        Ok(Self { address, module: Mutex::new(Some(module)) })
    }

    /// # Safety
    /// The call must hold what the builder of this function asks of it.
    pub unsafe fn call(&self, call: &mut CallContext) -> CallStatus {
        // SAFETY: the code lives as long as `self`, and the caller guarantees the rest.
        unsafe { (self.address)(call) }
    }
}

impl Drop for JitFunction {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().unwrap_or_else(PoisonError::into_inner).take() {
            // SAFETY: the only pointer into the module is `address`, and every call through it borrows `self`.
            unsafe { module.free_memory() }
        }
    }
}

fn bailout(error: ModuleError) -> Bailout {
    debug_assert!(!matches!(error, ModuleError::Compilation(_)), "{error:?}");
    match error {
        ModuleError::Allocation { .. } => Bailout::NoExecutableMemory,
        other => Bailout::Cranelift(other.to_string()),
    }
}

fn isa() -> Result<OwnedTargetIsa, String> {
    const SETTINGS: [(&str, &str); 4] = [
        // The IR is simplified already, and Cranelift's own passes would double the time that a tiny puzzle takes.
        ("opt_level", "none"),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        // A very large frame must not step over the guard page of the stack.
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ];
    static ISA: OnceLock<Result<OwnedTargetIsa, String>> = OnceLock::new();
    let detect = || {
        let mut flags = settings::builder();
        SETTINGS.iter().try_for_each(|(name, value)| flags.set(name, value)).map_err(|error| error.to_string())?;
        let isa =
            cranelift_native::builder()?.finish(settings::Flags::new(flags)).map_err(|error| error.to_string())?;
        if isa.pointer_type() == types::I64 { Ok(isa) } else { Err("addresses are not 64 bits wide".to_owned()) }
    };
    ISA.get_or_init(detect).clone()
}
