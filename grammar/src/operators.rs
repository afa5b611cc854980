//! How operators are spelled, and how tightly they bind.

use crate::ast::{BinaryOp, UnaryOp};

impl BinaryOp {
    /// Returns the operator as it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Mul => "*",
            Self::Div => "/",
            Self::Rem => "%",
            Self::Add => "+",
            Self::Sub => "-",
            Self::Shl => "<<",
            Self::Shr => ">>",
            Self::Join => "@",
            Self::JoinSpace => "SPC",
            Self::JoinTab => "TAB",
            Self::JoinNewline => "NL",
            Self::TextEq => "$=",
            Self::TextNe => "!$=",
            Self::Lt => "<",
            Self::Le => "<=",
            Self::Gt => ">",
            Self::Ge => ">=",
            Self::Eq => "==",
            Self::Ne => "!=",
            Self::BitAnd => "&",
            Self::BitXor => "^",
            Self::BitOr => "|",
            Self::And => "&&",
            Self::Or => "||",
        }
    }

    pub(crate) fn from_symbol(symbol: &[u8]) -> Option<Self> {
        Some(match symbol {
            b"*" => Self::Mul,
            b"/" => Self::Div,
            b"%" => Self::Rem,
            b"+" => Self::Add,
            b"-" => Self::Sub,
            b"<<" => Self::Shl,
            b">>" => Self::Shr,
            b"@" => Self::Join,
            b"SPC" => Self::JoinSpace,
            b"TAB" => Self::JoinTab,
            b"NL" => Self::JoinNewline,
            b"$=" => Self::TextEq,
            b"!$=" => Self::TextNe,
            b"<" => Self::Lt,
            b"<=" => Self::Le,
            b">" => Self::Gt,
            b">=" => Self::Ge,
            b"==" => Self::Eq,
            b"!=" => Self::Ne,
            b"&" => Self::BitAnd,
            b"^" => Self::BitXor,
            b"|" => Self::BitOr,
            b"&&" => Self::And,
            b"||" => Self::Or,
            _ => return None,
        })
    }

    /// Returns the precedence, from 1 for `||` to 11 for `*`. The operators of one chain share a level.
    pub fn level(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::And => 2,
            Self::BitOr => 3,
            Self::BitXor => 4,
            Self::BitAnd => 5,
            Self::Eq | Self::Ne => 6,
            Self::Lt | Self::Le | Self::Gt | Self::Ge => 7,
            Self::Join | Self::JoinSpace | Self::JoinTab | Self::JoinNewline => 8,
            Self::TextEq | Self::TextNe => 8,
            Self::Shl | Self::Shr => 9,
            Self::Add | Self::Sub => 10,
            Self::Mul | Self::Div | Self::Rem => 11,
        }
    }
}

impl UnaryOp {
    /// Returns the operator as it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Negate => "-",
            Self::Not => "!",
            Self::Complement => "~",
        }
    }
}
