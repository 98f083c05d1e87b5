mod blocks;
mod boilerplate;
mod clusters;
mod links;
mod ranking;
mod support;
