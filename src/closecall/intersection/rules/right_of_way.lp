% Right of way between two vehicles. Section numbers are those of the California Vehicle Code.
%
% Given:   meets(A, B)      the two can be in the scene together, and their routes conflict
%          heading(V, H)    of V's approach, in thousandths of a degree, counter-clockwise
%          turn(V, T)       left, straight or right
%          through(V)       V's road has a lane that goes straight on
%          in_force(Rule)   from the file for the kind of junction
%          holds(C)         C is before(X, Y) or simultaneous(X, Y), for two events
% Events:  arrive(V), enter(V), and on(V, W) and off(V, W) for V on the connector of W.

angle(A, B, (HB - HA + 360000) \ 360000) :- meets(A, B), heading(A, HA), heading(B, HB).

on_right(B, A) :- angle(A, B, D),  30000 <  D <= 150000.
opposite(B, A) :- angle(A, B, D), 150000 <  D <  210000.
on_left(B, A)  :- angle(A, B, D), 210000 <= D <  330000.
crossing(B, A) :- on_right(B, A).
crossing(B, A) :- on_left(B, A).

% priority(Rule, B, A, C): by Rule, B has priority over A when C holds.

% 21800(a): yield to a vehicle that has entered from another road.
priority(inside, B, A, before(enter(B), enter(A))) :- crossing(B, A).

% 21800(b), (c): of two that enter together, the one on the right goes first.
priority(right, B, A, simultaneous(enter(B), enter(A))) :- on_right(B, A).

% 21801(a): a left turn yields to oncoming traffic that is near.
priority(left, B, A, before(arrive(B), on(A, B))) :- opposite(B, A), turn(A, left).

% 21801(b): oncoming traffic yields to a left turn that is already under way.
priority(turner, B, A, before(on(B, A), arrive(A))) :- opposite(B, A), turn(B, left).

% 21802(a): the minor road yields to traffic that is near on the through road.
priority(minor, B, A, before(arrive(B), enter(A))) :- meets(A, B), through(B), not through(A).

% 21802(b): the through road yields to a vehicle that has already pulled out.
priority(committed, B, A, before(enter(B), arrive(A))) :- meets(A, B), through(A), not through(B).

% A cuts B off when it is on B's connector before B has left A's.
cuts_off(A, B, before(on(A, B), off(B, A))) :- meets(A, B).

% A violates the right of way of B when B has priority and A cuts it off.
at_stake(Rule, A, B, Priority, Cut) :- in_force(Rule), priority(Rule, B, A, Priority), cuts_off(A, B, Cut).
violates(Rule, A, B) :- at_stake(Rule, A, B, Priority, Cut), holds(Priority), holds(Cut).

#defined meets/2. #defined through/1.
