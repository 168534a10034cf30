% Orders the events of a harder case, and times them in milliseconds by difference logic.
%
% A mark is a vehicle's reaching some distance. Mark 0 is time zero. A vehicle whose motion is settled has no marks of
% its own: its events are offsets from mark 0.
%
% Given:   at(Event, Mark, Offset)
%          gap(X, Y, D)             always, mark Y comes at least D after mark X
%          gap(Choice, X, Y, D)     the same, when Choice is taken
%          could_touch(A, B)        one of the two must give way, for which gap(leads(A, B), ...) keeps them apart
%          obeys(A, B), exempt(A, Rule), added(Car), required(Comparison)
%          wish(Choice, Rank)       nice to have; a higher rank is settled first

% Everyone who must keep a rule does so in one of two ways: the other has no priority, or is not cut off.
1 { keeps(Rule, A, B, Priority); keeps(Rule, A, B, Cut) } 1 :-
    at_stake(Rule, A, B, Priority, Cut), obeys(A, B), not exempt(A, Rule).
fails(C) :- keeps(_, _, _, C).
:- violates(Rule, A, B), obeys(A, B), not exempt(A, Rule).

% The separating witness violates the right of way of an added car.
contested :- at_stake(_, separating, Car, _, _), added(Car).
1 { breaks(Priority, Cut) : at_stake(_, separating, Car, Priority, Cut), added(Car) } 1 :- contested.
:- not contested, added(_).
holds(Priority; Cut) :- breaks(Priority, Cut).

holds(C) :- required(C).

% Every comparison comes down to `before`, held or failed.
fails(before(X, Y); before(Y, X)) :- holds(simultaneous(X, Y)).
1 { holds(before(X, Y)); holds(before(Y, X)) } 1 :- fails(simultaneous(X, Y)).
:- holds(C), fails(C).

% Times are planned well clear of the 500 ms threshold. A real motion lags its schedule a little, so each side that is
% settled gives up some of the margin: margin(Settled sides, before, not before).
margin(0, 1000, 200). margin(1, 850, 350). margin(2, 750, 420).
settled(E, 1) :- at(E, 0, _).
settled(E, 0) :- at(E, M, _), M != 0.

need(MX, MY, OX - OY + D) :-
    holds(before(X, Y)), at(X, MX, OX), at(Y, MY, OY), settled(X, SX), settled(Y, SY), margin(SX + SY, D, _).
need(MY, MX, OY - OX - D) :-
    fails(before(X, Y)), at(X, MX, OX), at(Y, MY, OY), settled(X, SX), settled(Y, SY), margin(SX + SY, _, D).

% No two vehicles touch.
1 { taken(leads(A, B)); taken(leads(B, A)) } 1 :- could_touch(A, B).

{ taken(Choice) } :- wish(Choice, _).
#heuristic taken(Choice) : wish(Choice, Rank). [Rank, true]

:- need(X, X, D), D > 0.
:- gap(Choice, X, X, D), D > 0, taken(Choice).
&diff { X - Y } <= -D :- need(X, Y, D), X != Y.
&diff { X - Y } <= -D :- gap(X, Y, D).
&diff { X - Y } <= -D :- gap(Choice, X, Y, D), X != Y, taken(Choice).

% What the next vehicle's linear program needs: who leads, and the deadlines that the rules set it.
#show.
#show leads(A, B) : taken(leads(A, B)).
#show deadline(X, -D) : need(X, 0, D), X != 0.
#project need/3.
#project taken(leads(A, B)) : taken(leads(A, B)).

#defined obeys/2. #defined could_touch/2. #defined exempt/2. #defined required/1. #defined gap/4. #defined wish/2.
