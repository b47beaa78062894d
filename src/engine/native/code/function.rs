//! One function of machine code, and the memory that holds it.
#![allow(unsafe_code)]

use std::sync::{Mutex, OnceLock, PoisonError};

use cranelift_codegen::ir::{AbiParam, types};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::values::Values;
use crate::engine::native::routine::Routine;

/// What a function is handed, and where it leaves how far it got. Which fields it uses is told where it is built.
#[repr(C)]
pub struct Call {
    pub arena: *const u8,
    pub states: *const u64,
    pub count: usize,
    pub words: *mut u64,
    pub costs: *mut i64,
    pub origins: *mut u32,
    pub seen: *mut u8,
    pub room: usize,
    pub done: usize,
    pub made: usize,
    pub fuel: i64,
    pub arguments: [i64; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u64)]
pub enum Status {
    Done,
    Fault,
    OutOfRoom,
    /// It has done its share for one call.
    Paused,
    Goal,
}

pub struct Function {
    address: unsafe extern "C" fn(*mut Call) -> Status,
    /// Never locked: the mutex only lets threads share the function.
    module: Mutex<Option<JITModule>>,
}

impl Function {
    /// `None` if Cranelift does not know this processor, or the system gives no executable memory.
    pub fn new(routine: &Routine, build: impl FnOnce(&mut Values)) -> Option<Self> {
        let mut module = JITModule::new(JITBuilder::with_isa(isa()?, default_libcall_names()));
        let mut context = module.make_context();
        context.func.signature.params.push(AbiParam::new(types::I64));
        context.func.signature.returns.push(AbiParam::new(types::I64));
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        let mut scratch = FunctionBuilderContext::new();
        let mut values = Values::new(FunctionBuilder::new(&mut context.func, &mut scratch), routine);
        build(&mut values);
        values.builder.seal_all_blocks();
        values.builder.finalize(module.target_config());
        let defined = module.define_function(id, &mut context);
        debug_assert!(!matches!(defined, Err(cranelift_module::ModuleError::Compilation(_))), "{defined:?}");
        defined.ok()?;
        module.finalize_definitions().ok()?;
        // SAFETY: the function has just been compiled with this signature in the platform's own calling convention, and
        // it returns nothing but a `Status`.
        let address = unsafe {
            std::mem::transmute::<*const u8, unsafe extern "C" fn(*mut Call) -> Status>(
                module.get_finalized_function(id),
            )
        };
        Some(Self { address, module: Mutex::new(Some(module)) })
    }

    /// # Safety
    /// The call must hold what the builder of this function asks of it.
    pub unsafe fn call(&self, call: &mut Call) -> Status {
        // SAFETY: the code lives as long as `self`, and the caller vouches for the rest.
        unsafe { (self.address)(call) }
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().unwrap_or_else(PoisonError::into_inner).take() {
            // SAFETY: the only pointer into the module is `address`, and every call through it borrows `self`.
            unsafe { module.free_memory() }
        }
    }
}

fn isa() -> Option<OwnedTargetIsa> {
    static ISA: OnceLock<Option<OwnedTargetIsa>> = OnceLock::new();
    let detect = || {
        let mut flags = settings::builder();
        // The IR is simplified already, and Cranelift's own passes would double the time that a tiny puzzle takes.
        flags.set("opt_level", "none").ok()?;
        flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }).ok()?;
        // A very large frame must not step over the guard page of the stack.
        flags.set("enable_probestack", "true").ok()?;
        flags.set("probestack_strategy", "inline").ok()?;
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        (isa.pointer_type() == types::I64).then_some(isa)
    };
    ISA.get_or_init(detect).clone()
}
