//! Reads a JVM class file as far as refute needs, and changes what its constants refer to.
//!
//! The format is that of chapter 4 of the JVM specification.

const STATIC: u16 = 0x0008;
const FINAL: u16 = 0x0010;
const INTERFACE: u16 = 0x0200;
const ENUM: u16 = 0x4000;
const INITIALISER: &str = "<clinit>";
const TEXT: u8 = 1;
const CLASS: u8 = 7;
/// The magic number and the version.
const HEAD_BYTES: usize = 8;

#[derive(Debug, Clone, Default)]
pub struct ClassFile {
    /// With slashes, as in `contest/Main`.
    pub name: String,
    pub has_static_main: bool,
    /// The other forms that Java 25 starts: `void main()`, and `main` on an instance.
    pub has_other_main: bool,
    pub has_initialiser: bool,
    /// Neither an interface nor an enum.
    pub is_plain: bool,
    /// Where the flags of each static field are in `tail`.
    static_fields: Vec<usize>,
    head: Vec<u8>,
    pool: Vec<Constant>,
    tail: Vec<u8>,
}

#[derive(Debug, Clone)]
enum Constant {
    Text(Vec<u8>),
    /// A field or method of a class.
    Member {
        tag: u8,
        class: u16,
        name_and_type: u16,
    },
    /// Its bytes, tag first; none for the places that the format leaves unused.
    Other(Vec<u8>),
}

impl Constant {
    fn write(&self, bytes: &mut Vec<u8>) {
        match self {
            Self::Text(text) => {
                bytes.extend([&[TEXT][..], &(text.len() as u16).to_be_bytes(), text].concat())
            }
            Self::Member { tag, class, name_and_type } => {
                bytes.extend([&[*tag][..], &class.to_be_bytes(), &name_and_type.to_be_bytes()].concat());
            }
            Self::Other(whole) => bytes.extend(whole),
        }
    }
}

/// A field or a method.
struct Declaration {
    flags: u16,
    name: u16,
    descriptor: u16,
    /// How many bytes before the end of the file it starts.
    from_end: usize,
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn u16(&mut self) -> Option<u16> {
        Some(u16::from_be_bytes(self.bytes(2)?.try_into().ok()?))
    }

    fn pool(&mut self) -> Option<Vec<Constant>> {
        let count = usize::from(self.u16()?);
        let mut pool = vec![Constant::Other(Vec::new())];
        while pool.len() < count {
            let tag = self.bytes(1)?[0];
            pool.push(self.constant(tag)?);
            // A long or a double takes two places.
            if matches!(tag, 5 | 6) {
                pool.push(Constant::Other(Vec::new()));
            }
        }
        Some(pool)
    }

    fn constant(&mut self, tag: u8) -> Option<Constant> {
        let length = match tag {
            TEXT => {
                return self
                    .u16()
                    .and_then(|length| self.bytes(length.into()))
                    .map(|text| Constant::Text(text.to_vec()));
            }
            9..=11 => return Some(Constant::Member { tag, class: self.u16()?, name_and_type: self.u16()? }),
            CLASS | 8 | 16 | 19 | 20 => 2,
            15 => 3,
            3 | 4 | 12 | 17 | 18 => 4,
            5 | 6 => 8,
            _ => return None,
        };
        Some(Constant::Other([&[tag], self.bytes(length)?].concat()))
    }

    fn declarations(&mut self) -> Option<Vec<Declaration>> {
        let mut declarations = Vec::new();
        for _ in 0..self.u16()? {
            let (from_end, flags, name, descriptor) = (self.0.len(), self.u16()?, self.u16()?, self.u16()?);
            declarations.push(Declaration { flags, name, descriptor, from_end });
            for _attribute in 0..self.u16()? {
                let length = u32::from_be_bytes(self.bytes(6)?[2..].try_into().ok()?);
                self.bytes(length as usize)?;
            }
        }
        Some(declarations)
    }
}

impl ClassFile {
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let mut reader = Reader(bytes);
        let head = reader.bytes(HEAD_BYTES).filter(|head| head.starts_with(b"\xca\xfe\xba\xbe"))?.to_vec();
        let mut class = Self { head, pool: reader.pool()?, tail: reader.0.to_vec(), ..Self::default() };
        let (flags, this, _parent, interfaces) = (reader.u16()?, reader.u16()?, reader.u16()?, reader.u16()?);
        reader.bytes(usize::from(interfaces) * 2)?;
        let static_fields = reader.declarations()?.into_iter().filter(|field| field.flags & STATIC != 0);
        class.static_fields = static_fields.map(|field| class.tail.len() - field.from_end).collect();
        class.is_plain = flags & (INTERFACE | ENUM) == 0;
        class.name = class.name_in(this)?;
        for Declaration { flags, name, descriptor, .. } in reader.declarations()? {
            match (class.text(name)?.as_str(), class.text(descriptor)?.as_str()) {
                ("main", "([Ljava/lang/String;)V") if flags & STATIC != 0 => class.has_static_main = true,
                ("main", "([Ljava/lang/String;)V" | "()V") => class.has_other_main = true,
                (INITIALISER, _) => class.has_initialiser = true,
                _ => {}
            }
        }
        Some(class)
    }

    fn text(&self, index: u16) -> Option<String> {
        match self.pool.get(usize::from(index))? {
            Constant::Text(text) => Some(String::from_utf8_lossy(text).into_owned()),
            _ => None,
        }
    }

    /// The name in a class constant or a name-and-type constant: each holds its index first.
    fn name_in(&self, index: u16) -> Option<String> {
        match self.pool.get(usize::from(index))? {
            Constant::Other(bytes) => self.text(Reader(bytes.get(1..)?).u16()?),
            _ => None,
        }
    }

    fn member(&self, constant: &Constant) -> Option<String> {
        let Constant::Member { class, name_and_type, .. } = *constant else { return None };
        Some(format!("{}.{}", self.name_in(class)?, self.name_in(name_and_type)?))
    }

    /// Every field and method that it uses, as `java/lang/System.exit`.
    pub fn members(&self) -> impl Iterator<Item = String> {
        self.pool.iter().filter_map(|constant| self.member(constant))
    }

    /// The class with its static initialiser as a plain method, which may set its static fields again.
    pub fn with_initialiser_named(&self, name: &str) -> Self {
        let mut class = self.clone();
        for constant in &mut class.pool {
            if matches!(constant, Constant::Text(text) if text == INITIALISER.as_bytes()) {
                *constant = Constant::Text(name.into());
            }
        }
        self.static_fields.iter().for_each(|&flags_at| class.tail[flags_at + 1] &= !(FINAL as u8));
        class
    }

    /// The file with each of `members` taken from `new_owner`, and `old_class` everywhere replaced by `new_class`.
    pub fn rewritten(
        &self,
        (members, new_owner): (&[&str], &str),
        (old_class, new_class): (&str, &str),
    ) -> Vec<u8> {
        let owner_name = self.pool.len() as u16;
        let owner = owner_name.wrapping_add(1);
        let changed = |constant: &Constant| match *constant {
            Constant::Member { tag, name_and_type, .. }
                if self.member(constant).is_some_and(|member| members.contains(&&*member)) =>
            {
                Constant::Member { tag, class: owner, name_and_type }
            }
            Constant::Text(ref text) => Constant::Text(match str::from_utf8(text) {
                Ok(name) if name == old_class => new_class.into(),
                Ok(descriptor) => {
                    descriptor.replace(&format!("L{old_class};"), &format!("L{new_class};")).into()
                }
                Err(_) => text.clone(),
            }),
            _ => constant.clone(),
        };
        let added = [
            Constant::Text(new_owner.into()),
            Constant::Other([&[CLASS][..], &owner_name.to_be_bytes()].concat()),
        ];
        let mut bytes = [&self.head[..], &owner.wrapping_add(1).to_be_bytes()].concat();
        self.pool.iter().map(changed).chain(added).for_each(|constant| constant.write(&mut bytes));
        bytes.extend(&self.tail);
        bytes
    }
}
