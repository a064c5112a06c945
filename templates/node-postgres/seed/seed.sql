create table records (id serial primary key, name text not null);
insert into records (name) values ('alpha'), ('bravo'), ('charlie');
