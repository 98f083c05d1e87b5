mod blocks;
mod common_text;
mod ranking;
mod support;
