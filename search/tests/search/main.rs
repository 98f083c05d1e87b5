mod blocks;
mod boilerplate;
mod clusters;
mod links;
mod meaning;
mod ranking;
mod support;
