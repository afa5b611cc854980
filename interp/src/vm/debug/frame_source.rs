//! The text that each frame runs, for a debugger whose user has no file to open.

use tscript_sim::Text;

use crate::Interpreter;

/// The source code that a frame runs, and the line of it that the frame has reached.
#[derive(Clone, Debug)]
pub struct FrameSource {
    text: Text,
    line: u32,
}

impl FrameSource {
    /// Returns the whole text of the file or the `eval`, as it was when it was compiled. UTF-16 has been converted to
    /// UTF-8, and any other encoding keeps its bytes.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Returns the line in [`text`](Self::text), counted from 1.
    pub fn line(&self) -> u32 {
        self.line
    }
}

impl Interpreter {
    /// Returns the source of each frame of [`call_stack`](Self::call_stack). A frame in a `.dso` file has one only after
    /// [`use_decompiled_lines`](Self::use_decompiled_lines), and only if the interpreter's engine compiles the decompiled
    /// text to the same instructions.
    pub fn frame_sources(&mut self) -> Vec<Option<FrameSource>> {
        let frames: Vec<_> = self.world.calls.script_frames().map(|frame| (frame.code.clone(), frame.pc)).collect();
        let mut decompiled = self.debugging.as_mut().and_then(|debugging| debugging.decompiled.as_mut());
        let sources = frames.into_iter().map(|(code, pc)| {
            let twin = decompiled.as_mut().and_then(|decompiled| decompiled.twin(&mut self.world, &code));
            let code = twin.unwrap_or(code);
            // A frame's location is that of the instruction before its `pc`.
            Some(FrameSource { text: code.source.text()?.clone(), line: code.line_at(pc.saturating_sub(1) as usize) })
        });
        sources.collect()
    }
}
