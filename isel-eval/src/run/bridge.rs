//! Small functions between a program and the evaluator. They are built and selected like the
//! program's own, so that the evaluator needs to know no calling convention.
//!
//! A bridge stores its arguments in the mailbox, calls a service's address with none, and loads
//! the result from the mailbox.

use super::library::Service;
use super::{Definition, Outcome};
use isel_core::__private::Tables;
use isel_core::{Access, Builder, Dag, Selector, Signature, Subtarget, Type, Value};

/// The bytes of the mailbox for each value.
pub const MAILBOX_SLOT: u64 = 16;

#[derive(Clone, Copy)]
pub struct Bridges {
    pub subtarget: Subtarget,
    pub as_read: bool,
    pub pointer: Type,
    pub mailbox: u64,
}

impl Bridges {
    /// The library function for the service at `address`.
    pub fn to_service(self, name: &str, service: Service, address: u64) -> Outcome<Definition> {
        let (parameters, result) = service.signature(self.pointer);
        let parameters: Vec<Type> = parameters.into_iter().flatten().collect();
        let mut signature = Signature::new(&parameters, result.as_slice());
        let mut renamed = Tables::of(self.subtarget.target()).runtime.library.iter();
        if let Some(function) = renamed.find(|function| function.name == name) {
            signature.convention = function.convention;
        }
        self.build(&signature, |builder| {
            let arguments = builder.parameters().to_vec();
            self.request(builder, address, &arguments);
            let mailbox = builder.int(self.pointer, self.mailbox as i64);
            let result = result.map(|ty| builder.load(ty, mailbox, Access::aligned(MAILBOX_SLOT)));
            builder.ret(result.as_slice());
        })
    }

    /// `exit(main(1, argv))`, from the addresses of the three.
    pub fn start(self, exit: u64, main: u64, argv: u64) -> Outcome<Definition> {
        self.build(&Signature::default(), |builder| {
            let [main, argv] =
                [main, argv].map(|address| builder.int(self.pointer, address as i64));
            let arguments = [builder.int(Type::I32, 1), argv];
            let signature = Signature::new(&arguments.map(Value::ty), &[Type::I32]);
            let status = builder.call(&signature, main, &arguments);
            self.request(builder, exit, &status);
            builder.unreachable();
        })
    }

    fn request(self, builder: &mut Builder, service: u64, arguments: &[Value]) {
        for (index, &argument) in (0..).zip(arguments) {
            let slot = builder.int(self.pointer, (self.mailbox + index * MAILBOX_SLOT) as i64);
            builder.store(argument, slot, Access::aligned(MAILBOX_SLOT));
        }
        let service = builder.int(self.pointer, service as i64);
        builder.call(&Signature::default(), service, &[]);
    }

    fn build(self, signature: &Signature, body: impl FnOnce(&mut Builder)) -> Outcome<Definition> {
        let mut dag = Dag::new();
        let start = if self.as_read { Builder::as_read } else { Builder::new };
        let mut builder = start(&mut dag, self.subtarget, signature);
        body(&mut builder);
        builder.finish().map_err(|error| error.to_string())?;
        if self.as_read {
            return Ok(Definition::AsRead(Box::new(dag)));
        }
        let function = Selector::new().select(&mut dag).map_err(|error| error.to_string())?.clone();
        Ok(Definition::Selected(Box::new(function)))
    }
}
