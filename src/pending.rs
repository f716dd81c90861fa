//! Interfaces whose implementations are on their way.
pub mod input { pub use crate::input::*;
use crate::spec::Spec;
#[derive(Clone,Debug,serde::Serialize,serde::Deserialize)] pub struct Figure;
#[derive(Clone,Debug,serde::Serialize,serde::Deserialize)] pub struct LimitReach{pub name:String,pub least:String,pub greatest:String,pub seen_least:Option<String>,pub seen_greatest:Option<String>,pub reached_least:bool,pub reached_greatest:bool}
pub fn figure(_:&Spec,_:&Input)->Option<Figure>{None}
pub struct Coverage; impl Coverage{pub fn new(_:&Spec)->Self{Self} pub fn record(&mut self,_:&Spec,_:&Input){} pub fn merge(&mut self,_:&Self){} pub fn limits(&self,_:&Spec)->Vec<LimitReach>{vec![]}}
pub struct Enumeration; impl Iterator for Enumeration{type Item=Vec<u8>; fn next(&mut self)->Option<Vec<u8>>{None}} impl Enumeration{pub fn finished(&self)->bool{false}}
pub fn enumerate(_:&Spec)->Enumeration{Enumeration} pub fn count_inputs(_:&Spec,_:u64)->Option<u64>{None}
pub mod search {
use crate::{input::Input, spec::Spec}; use std::sync::Arc;
#[derive(Default)] pub struct Hints; impl Hints { pub fn from_sources(_:&[&str])->Self{Self} }
#[derive(Debug,thiserror::Error)] #[error("x")] pub struct GenerateError;
pub struct Generator; impl Generator { pub fn new(_:Spec,_:Hints,_:u64)->Result<Self,GenerateError>{todo!()} pub fn realize(&self,_:&Plan)->Result<Input,GenerateError>{todo!()} pub fn samples(&self,_:u64)->impl Iterator<Item=Plan>{std::iter::empty()} }
#[derive(Clone)] pub struct Plan; impl Plan { pub fn size(&self)->u64{0} pub fn within_ceiling(&self)->bool{true} }
pub struct Observation<'a>{pub answer:Option<&'a [u8]>}
pub struct Explorer; impl Explorer { pub fn new(_:Arc<Generator>,_:u64)->Self{Self} pub fn next_round(&mut self)->Vec<Plan>{todo!()} pub fn observe(&mut self,_:&Plan,_:&Arc<Input>,_:Observation){} pub fn too_large(&mut self,_:&Plan,_:&Input){} pub fn ceiling(&self)->Option<String>{None} }
}} pub mod shrink {
pub struct Stop; pub struct Shrunk{pub text:Vec<u8>,pub finished:bool}
pub trait Oracle{fn first_failing(&mut self, candidates: &[&[u8]]) -> Result<Option<usize>, Stop>; fn improved(&mut self, pass: &'static str, text: &[u8]);}
pub fn shrink(_:&super::input::search::Generator,_:crate::input::Input,_:&mut dyn Oracle)->Shrunk{todo!()}
pub fn shrink_text(t:&[u8],_:&mut dyn Oracle)->Shrunk{Shrunk{text:t.to_vec(),finished:true}}
}
