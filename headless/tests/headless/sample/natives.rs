pub(crate) fn register(_: &mut tscript::Interpreter) -> tscript::Result<()> { Ok(()) }
